/* Arrays stored as OpenCL images. */
#include "array.h"

enum { MAX_FORMATS = 512 };

static cl_image_format format_of(kspec_type type) {
    cl_channel_type channel = type.scalar == KSPEC_U8    ? CL_UNORM_INT8
                              : type.scalar == KSPEC_U16 ? CL_UNORM_INT16
                              : type.scalar == KSPEC_F32 ? CL_FLOAT
                                                         : 0;
    return (cl_image_format){type.lanes == 1 ? CL_R : type.lanes == 4 ? CL_RGBA : 0, channel};
}

static bool same_format(cl_image_format left, cl_image_format right) {
    return left.image_channel_order == right.image_channel_order &&
           left.image_channel_data_type == right.image_channel_data_type;
}

kspec_status kspec_image_supported(const kspec_context *context, kspec_type type) {
    if (!context->device.has_images)
        return FAIL(KSPEC_UNSUPPORTED, "%s has no images", context->device.name);
    cl_image_format formats[MAX_FORMATS];
    cl_uint count = 0;
    TRY(kspec_opencl(clGetSupportedImageFormats(context->handle, CL_MEM_READ_WRITE,
                                                CL_MEM_OBJECT_IMAGE2D, MAX_FORMATS, formats,
                                                &count),
                     "list the image formats"));
    for (cl_uint i = 0; i < count && i < MAX_FORMATS; i++)
        if (same_format(formats[i], format_of(type))) return KSPEC_OK;
    return FAIL(KSPEC_UNSUPPORTED, "%s has no image format for %s", context->device.name,
                kspec_element_words(type).text);
}

/* OpenCL has no empty images, and a kernel cannot take NULL for one: an empty one gets a texel. */
kspec_status kspec_image_new(kspec_context *context, kspec_array *array) {
    TRY(kspec_image_supported(context, array->type));
    static const cl_device_info keys[2] = {CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                                           CL_DEVICE_IMAGE2D_MAX_WIDTH};
    size_t largest[2] = {0};
    for (int axis = 0; axis < 2; axis++)
        TRY(kspec_opencl(clGetDeviceInfo(context->device.device, keys[axis], sizeof *largest,
                                         &largest[axis], NULL),
                         "query the device"));
    bool empty = !kspec_view_span(array);
    if (!empty && (array->shape[0] > largest[0] || array->shape[1] > largest[1]))
        return FAIL(KSPEC_BAD_SHAPE, "the image %s is larger than the %s that %s allows",
                    kspec_shape_words(array->shape, 2).text, kspec_shape_words(largest, 2).text,
                    context->device.name);
    cl_image_format format = format_of(array->type);
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_height = empty ? 1 : array->shape[0],
                                 .image_width = empty ? 1 : array->shape[1]};
    cl_int code = CL_SUCCESS;
    array->memory =
        clCreateImage(context->handle, array->flags, &format, &description, NULL, &code);
    return kspec_opencl(code, "create an image");
}

kspec_status kspec_image_shape(cl_mem image, kspec_type type, size_t shape[2]) {
    cl_image_format format = {0};
    TRY(kspec_opencl(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL),
                     "query the image"));
    TRY(kspec_opencl(clGetImageInfo(image, CL_IMAGE_HEIGHT, sizeof *shape, &shape[0], NULL),
                     "query the image"));
    TRY(kspec_opencl(clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof *shape, &shape[1], NULL),
                     "query the image"));
    if (same_format(format, format_of(type))) return KSPEC_OK;
    return FAIL(KSPEC_BAD_ARGUMENT, "an image of %s needs the format %s, %s",
                kspec_element_words(type).text, type.lanes == 1 ? "CL_R" : "CL_RGBA",
                type.scalar == KSPEC_U8    ? "CL_UNORM_INT8"
                : type.scalar == KSPEC_U16 ? "CL_UNORM_INT16"
                                           : "CL_FLOAT");
}
