"""What PyTorch and JAX spell differently, so that a peer is written once for both."""

from functools import cache


class Torch:
    def __init__(self):
        import torch

        self.library, self.functional = torch, torch.nn.functional
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # Every side multiplies in f32.
        torch.backends.cudnn.allow_tf32 = False
        self.sparse_product = torch.compiler.disable(
            lambda start, column, value, v: (
                torch.sparse_csr_tensor(start, column, value, (len(v), len(v))) @ v
            )
        )

    def __getattr__(self, name):
        return getattr(self.library, name)

    def upload(self, values):
        return self.library.from_numpy(values).to(self.device)

    def download(self, a):
        return a.cpu().numpy()

    def compiled(self, function):
        return self.library.compile(function, dynamic=False)

    def wait(self, _):
        if self.device == "cuda":
            self.library.cuda.synchronize()

    def cast(self, a, dtype):
        return a.to(getattr(self.library, dtype))

    def arange(self, count):
        return self.library.arange(count, device=self.device, dtype=self.library.int32)

    def padded(self, a, before, after=None, mode="edge"):
        """Pads the last axes by as many elements as the tuples say."""
        pairs = zip(before, after or before, strict=True)
        widths = [width for pair in reversed(list(pairs)) for width in pair]
        if mode == "constant":
            return self.functional.pad(a, widths)
        kind = {"edge": "replicate", "wrap": "circular"}[mode]
        return self.functional.pad(a[None], widths, mode=kind)[0]

    def summed_at(self, count, indices, values):
        return values.new_zeros((count, *values.shape[1:])).index_add(0, indices, values)

    def running_max(self, a, axis):
        return self.library.cummax(a, axis).values

    def box_sums(self, a, side):
        """Of each square that fits within the last two axes."""
        return self.functional.avg_pool2d(a[None], side, 1, divisor_override=1)[0]

    def softmax(self, a, axis):
        return self.library.softmax(a, axis)

    def transposed(self, a, axes):
        return a.permute(axes).contiguous()


class Jax:
    def __init__(self):
        import jax

        self.jax, self.library = jax, jax.numpy
        jax.config.update("jax_default_matmul_precision", "highest")

    def __getattr__(self, name):
        return getattr(self.library, name)

    def upload(self, values):
        return self.library.asarray(values)

    def download(self, a):
        return self.jax.device_get(a)

    def compiled(self, function):
        return self.jax.jit(function)

    def wait(self, result):
        self.jax.block_until_ready(result)

    def cast(self, a, dtype):
        return a.astype(dtype)

    def padded(self, a, before, after=None, mode="edge"):
        pairs = list(zip(before, after or before, strict=True))
        return self.library.pad(a, [(0, 0)] * (a.ndim - len(pairs)) + pairs, mode=mode)

    def summed_at(self, count, indices, values):
        return self.jax.ops.segment_sum(values, indices, count)

    def running_max(self, a, axis):
        return self.jax.lax.cummax(a, axis)

    def box_sums(self, a, side):
        lax, window = self.jax.lax, (1,) * (a.ndim - 2) + (side, side)
        return lax.reduce_window(a, 0.0, lax.add, window, (1,) * a.ndim, "VALID")

    def softmax(self, a, axis):
        return self.jax.nn.softmax(a, axis)

    def erf(self, a):
        return self.jax.lax.erf(a)

    def rsqrt(self, a):
        return self.jax.lax.rsqrt(a)

    def transposed(self, a, axes):
        return a.transpose(axes)

    def sparse_product(self, start, column, value, v):
        rows = self.repeat(self.arange(len(v)), self.diff(start), total_repeat_length=len(value))
        return self.jax.ops.segment_sum(value * v[column], rows, len(v), indices_are_sorted=True)


@cache
def peers():
    return {"torch": Torch(), "XLA": Jax()}


def shifted(xp, a, reach, mode="edge"):
    """Returns a function that gives `a` as it is seen at an offset along its last axes."""
    wide = xp.padded(a, reach, mode=mode)

    def at(*offsets):
        axes = zip(offsets, reach, a.shape[-len(reach) :], strict=True)
        return wide[(..., *(slice(r + o, r + o + length) for o, r, length in axes))]

    return at


def split(xp, place, length):
    """The two neighbours of each place along a clamped axis, with their weights."""
    low = xp.floor(place)
    return [
        (xp.clip(xp.cast(low, "int32") + k, 0, length - 1), place - low if k else 1 - (place - low))
        for k in (0, 1)
    ]
