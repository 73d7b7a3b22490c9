# The same programs without CMake.
KSPECC := $(shell pkg-config --variable=kspecc kernspec)
CPPFLAGS += -Imade $(shell pkg-config --cflags kernspec)
LDLIBS += $(shell pkg-config --libs kernspec)

all: made/from_c made/from_cpp

made/scale.c: scale.kspec
	$(KSPECC) -o made -D FACTOR=3 --depfile made/scale.d $<

made/from_c: main.c made/scale.o
	$(CC) $(CPPFLAGS) -o $@ $^ $(LDLIBS)

made/from_cpp: main.cpp made/scale.o
	$(CXX) $(CPPFLAGS) -o $@ $^ $(LDLIBS)

-include made/scale.d
