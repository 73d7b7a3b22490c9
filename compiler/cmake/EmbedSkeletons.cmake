# Writes every file under FOLDER into the header OUTPUT, named by its path less the extension.
file(GLOB files RELATIVE "${FOLDER}" "${FOLDER}/*/*")
set(text "typedef struct Skeleton {\n    const char *name;\n    const unsigned char *text;\n} Skeleton;\n\n")
string(APPEND text "static const Skeleton skeletons[] = {\n")
foreach(file IN LISTS files)
  file(READ "${FOLDER}/${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0d," "" bytes "${bytes}") # a checkout may have turned line ends into CRLF
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(REGEX REPLACE "\\.[a-z]+$" "" name "${file}")
  string(APPEND text "{\"${name}\", (const unsigned char[]){\n${bytes}0}},\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}};\n")
