# Writes NAME.h, which defines an array NAME of TYPE: each file under FOLDER that matches PATTERN,
# with its path less the extension.
file(GLOB_RECURSE files RELATIVE "${FOLDER}" "${FOLDER}/${PATTERN}")
list(FILTER files EXCLUDE REGEX "\\.hpp$") # nothing that is embedded is compiled as C++
set(text "typedef struct ${TYPE} {\n    const char *name;\n    const unsigned char *text;\n} ${TYPE};\n\n")
string(APPEND text "static const ${TYPE} ${NAME}[] = {\n")
foreach(file IN LISTS files)
  file(READ "${FOLDER}/${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0d," "" bytes "${bytes}") # a checkout may have turned line ends into CRLF
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(REGEX REPLACE "\\.[a-z]+$" "" name "${file}")
  string(APPEND text "{\"${name}\", (const unsigned char[]){\n${bytes}0}},\n")
endforeach()
file(WRITE "${NAME}.h" "${text}};\n")
