#!/bin/sh
# Follows docs/tutorial.md in an installation: saves its files, runs its commands, and looks for
# the output that it shows. The further arguments are cmake and the build folder.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

exits 0 "$3" --install "$4" --prefix "$temporary/prefix"
PKG_CONFIG_PATH=$(dirname "$(find "$temporary/prefix" -name kernspec.pc)")
export PKG_CONFIG_PATH PATH="$temporary/prefix/bin:$PATH"
mkdir empty
cd empty
cp "$checkout/specs/demo/photos/coffee.png" photo.png

awk -F '`' -v shown="$temporary/shown" '
    /^```$/ { if (kind == "file") print "END_OF_FILE"; kind = ""; next }
    kind == "text" { print >shown; next }
    kind { print; next }
    /Save this as `[^`]*`:$/ { name = $(NF - 1) }
    /^```(sh|text)$/ { kind = $4 }
    /^```(kspec|c)$/ { kind = "file"; print "cat >" name " <<\"END_OF_FILE\"" }
' "$checkout/docs/tutorial.md" >"$temporary/commands"
exits 0 sh -ex "$temporary/commands"

while read -r line; do said "$line"; done <"$temporary/shown"
said "levels: u32[3, 256]" "brighten ok" "of bandwidth" "Traversal" "checking the results of each"
exits 0 file bright.png levels.svg
said "PNG image data, 600 x 400, 8-bit/color RGB" "SVG"
