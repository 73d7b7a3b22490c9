/* Kernspec for C++11 and later: contexts and arrays that free themselves, and failures as
 * exceptions. Both convert to the C types, so they go straight to generated launchers:
 *
 *     kspec::Context context;
 *     kspec::Array<kspec_u8_2d> src(context, {rows, columns}, pixels), dst(context, src.shape());
 *     kspec::check(photo_brighten(nullptr, src, 1.5f, dst));
 *     dst.read(pixels);
 */
#ifndef KERNSPEC_HPP
#define KERNSPEC_HPP

#include "kernspec.h"

#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace kspec {

class Error : public std::runtime_error {
  public:
    Error(kspec_status status, const std::string &message, cl_int opencl_error = CL_SUCCESS)
        : std::runtime_error(message), status_(status), opencl_error_(opencl_error) {}
    kspec_status status() const noexcept { return status_; }
    /* CL_SUCCESS if the failure did not come from OpenCL. */
    cl_int opencl_error() const noexcept { return opencl_error_; }

  private:
    kspec_status status_;
    cl_int opencl_error_;
};

/* Goes around a launcher, or any other call that returns a status. */
inline void check(kspec_status status) {
    if (status != KSPEC_OK) throw Error(status, kspec_last_error(), kspec_last_opencl_error());
}

/* Arrays keep their context's device open, so they may outlive it. */
class Context {
  public:
    Context() : Context(static_cast<const char *>(nullptr)) {}
    /* "gpu", "cpu", an index, or part of a name. */
    explicit Context(const char *device) : Context(kspec_open, device) {}
    explicit Context(const std::string &device) : Context(device.c_str()) {}
    /* Works on your own queue, and retains it. */
    explicit Context(cl_command_queue own) : Context(kspec_adopt, own) {}

    operator kspec_context *() const &noexcept { return context_.get(); }
    operator kspec_context *() const && = delete; /* the pointer would dangle */

    void finish() const { check(kspec_finish(context_.get())); }
    const kspec_device_info &device() const {
        if (!context_) throw Error(KSPEC_BAD_ARGUMENT, "the context has been moved from");
        return *kspec_context_device(context_.get());
    }
    /* Borrowed. */
    cl_context handle() const noexcept { return kspec_context_handle(context_.get()); }
    cl_command_queue queue() const noexcept { return kspec_context_queue(context_.get()); }

  private:
    template <class Source> Context(kspec_status (*open)(kspec_context **, Source), Source source) {
        kspec_context *opened = nullptr;
        check(open(&opened, source));
        context_.reset(opened);
    }

    struct Close {
        void operator()(kspec_context *context) const noexcept { kspec_close(context); }
    };
    std::unique_ptr<kspec_context, Close> context_;
};

namespace detail {

template <class... Types> struct AreIntegers : std::true_type {};
template <class First, class... Rest>
struct AreIntegers<First, Rest...>
    : std::integral_constant<bool, (std::is_integral<First>::value || std::is_enum<First>::value) &&
                                       AreIntegers<Rest...>::value> {};

template <class Range> auto data(Range &range) -> decltype(range.data()) { return range.data(); }
template <class Range> auto size(Range &range) -> decltype(range.size()) { return range.size(); }
template <class Item, std::size_t count> Item *data(Item (&items)[count]) { return items; }
template <class Item, std::size_t count> std::size_t size(Item (&)[count]) { return count; }

} // namespace detail

/* One integer for each axis, as in `{rows, columns}`. Too few or too many do not compile. */
template <std::size_t rank> struct Shape : std::array<std::size_t, rank> {
    template <class... Extents,
              class = typename std::enable_if<sizeof...(Extents) == rank &&
                                              detail::AreIntegers<Extents...>::value>::type>
    Shape(Extents... extents)
        : std::array<std::size_t, rank>{{static_cast<std::size_t>(extents)...}} {}
    Shape(const std::array<std::size_t, rank> &extents) : std::array<std::size_t, rank>(extents) {}
};

/* Owns a device array of a C type such as kspec_f32_2d or kspec_u8x4_image.
 *
 * Host data is a std::span, a std::vector or anything else with data() and size(), or a C array.
 * Its items are lanes, or for a vector type, structs of the size of one element. */
template <class Typed> class Array {
  public:
    using Lane = typename Typed::lane_type;
    enum : std::size_t { rank = Typed::type().rank, lanes = Typed::type().lanes };
    using Extents = Shape<rank>;

    /* Holds nothing, like an array that has been moved from. Launchers refuse it. */
    Array() noexcept : array_() {}
    /* The elements are not set. */
    Array(kspec_context *context, const Extents &extents) : Array() {
        check(kspec_array_new(context, &array_, Typed::type(), extents.data(), nullptr));
    }
    /* For rank 0. */
    explicit Array(kspec_context *context) : Array(context, Extents()) {}
    template <class Range>
    Array(kspec_context *context, const Extents &extents, const Range &from)
        : Array(context, extents) {
        write(from);
    }

    /* These view your buffer or image, and retain it. Offsets and strides are in bytes. */
    static Array wrap(kspec_context *context, cl_mem buffer, const Extents &extents,
                      std::size_t offset = 0) {
        static_assert(!Typed::type().is_image, "an image gives its own shape");
        return view(context, buffer, offset, extents.data(), nullptr);
    }
    static Array wrap(kspec_context *context, cl_mem buffer, const Extents &extents,
                      std::size_t offset, const Extents &strides) {
        static_assert(!Typed::type().is_image, "an image gives its own shape");
        return view(context, buffer, offset, extents.data(), strides.data());
    }
    static Array wrap(kspec_context *context, cl_mem image) {
        static_assert(Typed::type().is_image, "a buffer needs a shape");
        return view(context, image, 0, nullptr, nullptr);
    }

    Array(Array &&other) noexcept : Array() { std::swap(array_, other.array_); }
    Array &operator=(Array &&other) noexcept {
        Array taken(std::move(other));
        std::swap(array_, taken.array_);
        return *this;
    }
    ~Array() { kspec_array_free(&array_); }

    /* The C struct only borrows the memory, so freeing it does nothing. */
    operator Typed() const noexcept {
        Typed borrowed = {array_};
        borrowed.array.owns = 0;
        return borrowed;
    }
    const kspec_array &untyped() const noexcept { return array_; }
    cl_mem memory() const noexcept { return array_.memory; }

    Extents shape() const noexcept {
        std::array<std::size_t, rank> extents = {};
        const std::size_t *next = array_.shape;
        for (std::size_t &extent : extents) extent = *next++;
        return extents;
    }
    /* In elements. */
    std::size_t size() const noexcept {
        std::size_t count = array_.context != nullptr;
        for (std::size_t extent : shape()) count *= extent;
        return count;
    }

    /* A box within the array. It shares the memory, and keeps it alive. */
    Array slice(const Extents &start, const Extents &extents) const {
        static_assert(!Typed::type().is_image, "an image cannot be sliced");
        kspec_array part;
        check(kspec_array_slice(&part, &array_, start.data(), extents.data()));
        return view(part.context, part.memory, part.offset, part.shape, part.strides);
    }

    /* These transfer and wait. The host data must have exactly the array's size. */
    template <class Range> void write(const Range &from) {
        check(kspec_array_write(&array_, checked(detail::data(from), detail::size(from))));
    }
    template <class Range> void read(Range &&to) const {
        check(kspec_array_read(&array_, checked(detail::data(to), detail::size(to))));
    }
    std::vector<Lane> read() const {
        std::vector<Lane> values(size() * lanes);
        read(values);
        return values;
    }
    Lane value() const {
        static_assert(rank == 0 && lanes == 1, "only an array of one number has a value");
        Lane only[1];
        read(only);
        return only[0];
    }

    /* These work on the device, and do not wait. One number fills every lane. */
    void fill(Lane each) {
        std::array<Lane, lanes> element;
        element.fill(each);
        check(kspec_array_fill(&array_, element.data()));
    }
    template <std::size_t count> void fill(const Lane (&element)[count]) {
        static_assert(count == lanes, "give one number, or one for each lane");
        check(kspec_array_fill(&array_, element));
    }
    /* Either side may be an image. */
    template <class Other> void copy_from(const Array<Other> &from) {
        static_assert(Other::type().scalar == Typed::type().scalar &&
                          Other::type().lanes == lanes && Other::type().rank == rank,
                      "a copy needs the same elements and rank on both sides");
        check(kspec_array_copy(&array_, &from.untyped()));
    }

  private:
    static Array view(kspec_context *context, cl_mem memory, std::size_t offset,
                      const std::size_t *extents, const std::size_t *strides) {
        Array made;
        check(kspec_array_wrap(context, &made.array_, Typed::type(), memory, offset, extents,
                               strides));
        return made;
    }

    template <class Item> Item *checked(Item *items, std::size_t count) const {
        using Plain = typename std::remove_const<Item>::type;
        static_assert(std::is_same<Plain, Lane>::value ||
                          (lanes > 1 && !std::is_scalar<Plain>::value &&
                           std::is_standard_layout<Plain>::value &&
                           sizeof(Plain) == lanes * sizeof(Lane)),
                      "the host data has another element type than the array");
        const std::size_t needed = size() * lanes * sizeof(Lane) / sizeof(Item);
        if (array_.context && count != needed)
            throw Error(KSPEC_BAD_SHAPE, "the host data has " + std::to_string(count) +
                                             " values, but the array has " +
                                             std::to_string(needed));
        return items;
    }

    kspec_array array_;
};

} // namespace kspec

#endif
