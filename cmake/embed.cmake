# Run as a script: writes OUTPUT, a C table of the files at PATHS, under NAMES.
# See src/base/assets.h. The assembler reads the files, which is far quicker than parsing arrays.
set(arrays "")
set(rows "")
set(index 0)
foreach(name path IN ZIP_LISTS NAMES PATHS)
  set(array embedded_file${index})
  file(SIZE "${path}" size)
  string(CONFIGURE [[
extern const char @array@[];
__asm__(".pushsection .rodata; @array@: .incbin \"@path@\"; .byte 0; .popsection");
]] definition @ONLY)
  string(APPEND arrays "${definition}")
  string(APPEND rows "    {\"${name}\", ${array}, ${size}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"base/assets.h\"\n${arrays}const Asset assets[] = {\n${rows}    {NULL, NULL, 0},\n};\n")
