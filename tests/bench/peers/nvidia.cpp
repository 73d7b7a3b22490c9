// CUDA's memory, and cuBLAS for the one job that is its own.
#include "peer.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

namespace {

int open_peer(Task *task, size_t bytes) {
    task->scratch_bytes = size_t{1} << 30;
    void *memory = nullptr;
    if (const int status = cudaMalloc(&memory, 2 * bytes + task->scratch_bytes)) return status;
    task->inputs = static_cast<unsigned char *>(memory);
    task->outputs = task->inputs + bytes;
    task->scratch = task->outputs + bytes;
    return cublasCreate(reinterpret_cast<cublasHandle_t *>(&task->handle));
}

int copy(void *to, const void *from, size_t bytes) {
    return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

int clear(void *memory, size_t bytes) { return cudaMemset(memory, 0, bytes); }

// Taking the last error keeps one library's failed launch from being blamed on the next.
int finish() {
    cudaDeviceSynchronize();
    return cudaGetLastError();
}

// To cuBLAS, a row-major matrix is the transpose of one.
int call_cublas(Task *task) {
    if (task->job.work != TIMES_VECTOR) return NOT_OFFERED;
    const int rows = static_cast<int>(task->job.rows),
              columns = static_cast<int>(task->job.columns);
    const float one = 1, zero = 0;
    return cublasSgemv(static_cast<cublasHandle_t>(task->handle), CUBLAS_OP_T, columns, rows, &one,
                       input<float>(*task), columns, input<float>(*task, 1), 1, &zero,
                       output<float>(*task), 1);
}

} // namespace

const Peer *nvidia_peer(void) {
    static const Library libraries[] = {{"CUB", call_cub, false},
#ifdef HAVE_NPP
                                        {"NPP", call_npp, false},
                                        {"NPP", call_npp_otherwise, false},
#endif
                                        {"cuBLAS", call_cublas, false},
                                        {}};
    static const Peer peer = {open_peer, copy, clear, finish, libraries};
    return &peer;
}
