// The test expects the error on line 3.
kernel void broken(global uint *values) {
    values[0] = undeclared_name;
}
