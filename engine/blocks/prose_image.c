#include "blocks/prose_image.h"

#include "os/file.h"
#include "os/path.h"

#include <string.h>

enum { LARGEST_IMAGE = 32 << 20 };

bool prose_image_is_remote(const char *address) {
    return g_str_has_prefix(address, "//") ||
           (g_uri_peek_scheme(address) && !g_str_has_prefix(address, "data:image/"));
}

static const char *media_type(const char *path) {
    static const char *const types[][2] = {{".png", "png"}, {".jpg", "jpeg"},  {".jpeg", "jpeg"},
                                           {".gif", "gif"}, {".webp", "webp"}, {".svg", "svg+xml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(strrchr(path, '.') ?: "", types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

char *prose_image_path(const char *address, Place place) {
    g_autofree char *name = g_uri_unescape_string(address, NULL) ?: g_strdup(address);
    g_autofree char *folder = g_path_get_dirname(place.file);
    return path_from(folder, name);
}

/* An SVG file needs no cleaning: in an <img>, a browser runs none of its script and fetches nothing for it.
 */
char *prose_image_embed(const Plan *plan, const char *address, Place place, GError **error) {
    if (g_str_has_prefix(address, "data:image/"))
        return g_strdup(address);
    g_autofree char *path = prose_image_path(address, place);
    g_autoptr(GBytes) image = NULL;
    if (!media_type(path))
        fail(error, "%s is no image that a page can show; use PNG, JPEG, GIF, WebP or SVG", address);
    else if (path_check_under_root(path, plan->root, error))
        image = file_read(path, LARGEST_IMAGE, error);
    if (!image)
        return NULL;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    return g_strdup_printf("data:image/%s;base64,%s", media_type(path), encoded);
}
