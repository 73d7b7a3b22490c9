kernel void hello(global uint *cells) { cells[get_global_id(0)] = 1; }
