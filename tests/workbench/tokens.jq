# Cuts a text into [scope, text] pairs by the TextMate grammar in $grammar. jq has the same regular
# expressions as editors, Oniguruma's. As in them, the earliest match wins, and then the first rule.
[ $grammar[0].patterns[] as $rule
  | match($rule.match // "\($rule.begin)[\\s\\S]*?\($rule.end)"; "g")
  | . + {$rule} ]
| sort_by(.offset)
| foreach .[] as $found ({free: 0};
    if $found.offset < .free then {free} else {free: ($found.offset + $found.length), $found} end;
    .found // empty)
| if .rule.captures
  then . as $found | .rule.captures | to_entries[] | [.value.name, $found.captures[(.key | tonumber) - 1].string]
  else [.rule.name, .string] end
| "\(.[0] | rtrimstr(".kspec")) \(.[1])"
