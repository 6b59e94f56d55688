#include "profile/image.h"

#include "profile/span.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

/* .eh_frame_hdr and .eh_frame as linkers write them (Linux Standard Base, "Exception Frames"). */
typedef struct {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
} IndexHeader;

typedef struct {
    int32_t function, description; /* from the header */
} IndexRow;

typedef struct {
    uint32_t length, common_entry;
    int32_t function; /* from this field */
    uint32_t function_bytes;
} Description;

typedef struct {
    Span first_byte;
    uint64_t description;
} IndexedFunction;

Image *image_new(int fd) {
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    g_autoptr(Image) image = g_new(Image, 1);
    *image = (Image){.fd = fd,
                     .elf = elf_begin(fd, ELF_C_READ, NULL),
                     .segments = g_array_new(false, false, sizeof(GElf_Phdr))};
    GElf_Ehdr header;
    if (!gelf_getehdr(image->elf, &header))
        return NULL;
    image->entry_point = header.e_entry;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++)
        g_array_append_val(image->segments, segment);
    const void *id;
    ssize_t id_bytes = dwelf_elf_gnu_build_id(image->elf, &id);
    image->build_id = id_bytes > 0 ? g_bytes_new(id, id_bytes) : NULL;
    return g_steal_pointer(&image);
}

Image *image_open(const char *path) {
    return image_new(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

void image_free(Image *image) {
    if (!image)
        return;
    elf_end(image->elf);
    close(image->fd);
    g_array_unref(image->segments);
    g_bytes_unref(image->build_id);
    g_clear_pointer(&image->unwind_index, g_array_unref);
    g_free(image);
}

uint64_t image_address(const Image *image, uint64_t offset) {
    for (unsigned i = 0; i < image->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return segment->p_vaddr + offset - segment->p_offset;
    }
    return 0;
}

Code image_read(const Image *image, uint64_t address, void *buffer, size_t length) {
    for (unsigned i = 0; i < image->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);
        uint64_t within = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && within < segment->p_filesz &&
            pread(image->fd, buffer, length, segment->p_offset + within) == (ssize_t)length)
            return (Code){buffer, length, address};
    }
    return (Code){0};
}

static void read_unwind_index(Image *image, const GElf_Phdr *segment) {
    IndexHeader header;
    if (!image_read(image, segment->p_vaddr, &header, sizeof header).length ||
        header.table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        header.count > segment->p_filesz / sizeof(IndexRow))
        return;
    g_autofree IndexRow *rows = g_try_new(IndexRow, header.count);
    if (!rows ||
        !image_read(image, segment->p_vaddr + sizeof header, rows, header.count * sizeof *rows).length)
        return;
    for (uint32_t i = 0; i < header.count; i++) {
        uint64_t start = segment->p_vaddr + rows[i].function;
        IndexedFunction function = {{start, start + 1}, segment->p_vaddr + rows[i].description};
        g_array_append_val(image->unwind_index, function);
    }
}

/* libdw tells the extent of a row of the unwind tables, but not of its function. */
uint64_t image_function_bytes(Image *image, uint64_t address) {
    if (!image->unwind_index) {
        image->unwind_index = g_array_new(false, false, sizeof(IndexedFunction));
        for (unsigned i = 0; i < image->segments->len; i++)
            if (g_array_index(image->segments, GElf_Phdr, i).p_type == PT_GNU_EH_FRAME)
                read_unwind_index(image, &g_array_index(image->segments, GElf_Phdr, i));
    }
    const IndexedFunction *function = spans_find(image->unwind_index, address);
    Description description;
    if (!function || !image_read(image, function->description, &description, sizeof description).length)
        return 0;
    uint64_t described = function->description + offsetof(Description, function) + description.function;
    return described == address ? description.function_bytes : 0;
}

static Image *open_same_build(const Image *image, const char *path) {
    g_autoptr(Image) other = image_open(path);
    bool same =
        other && other->build_id && image->build_id && g_bytes_equal(other->build_id, image->build_id);
    return same ? g_steal_pointer(&other) : NULL;
}

Image *image_linked_debug_file(const Image *image, const char *path) {
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(image->elf, &checksum);
    if (!name)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *linked = g_build_filename(folder, name, NULL);
    return open_same_build(image, linked);
}

Image *image_packaged_debug_file(const Image *image, const char *folder) {
    if (!image->build_id)
        return NULL;
    size_t length;
    const uint8_t *id = g_bytes_get_data(image->build_id, &length);
    g_autoptr(GString) path = g_string_new(folder);
    g_string_append_printf(path, "/.build-id/%02x/", id[0]);
    for (size_t i = 1; i < length; i++)
        g_string_append_printf(path, "%02x", id[i]);
    g_string_append(path, ".debug");
    return open_same_build(image, path->str);
}
