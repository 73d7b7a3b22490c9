// A kernel that does not compile.
kernel void broken(global uint *values) {
    values[0] = undeclared_name; // the test expects the error on line 3
}
