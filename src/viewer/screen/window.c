#include <GL/glew.h>

#include "viewer/screen/window.h"

#include "base/assets.h"
#include "base/memory.h"

#include <ctype.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define QUEUE_LENGTH 4096
#define WINDOW_MAX_SIDE 16384

struct Window {
    GLFWwindow *handle;
    Event queue[QUEUE_LENGTH];
    int head, count;
    int swap_interval;
    bool in_software;
    double refresh_ms;
    struct {
        int x, y, width, height;
    } windowed; /* where to return from full screen */
};

static void push(GLFWwindow *handle, Event event)
{
    Window *window = glfwGetWindowUserPointer(handle);
    if (window->count < QUEUE_LENGTH)
        window->queue[(window->head + window->count++) % QUEUE_LENGTH] = event;
    else
        free(event.path);
}

bool window_next_event(Window *window, Event *event)
{
    if (!window->count)
        return false;
    *event = window->queue[window->head];
    window->head = (window->head + 1) % QUEUE_LENGTH;
    window->count--;
    return true;
}

/* GLFW names keys by their place on a US keyboard, but Ctrl+Z should be wherever Z is. */
static int key_by_symbol(int key)
{
    if (key == GLFW_KEY_KP_ENTER)
        return GLFW_KEY_ENTER;
    const char *name = key == GLFW_KEY_UNKNOWN ? NULL : glfwGetKeyName(key, 0);
    if (!name || strlen(name) != 1)
        return key;
    return name[0] == '+' ? GLFW_KEY_EQUAL : toupper((unsigned char)name[0]);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    push(handle,
         (Event){EVENT_KEY, .code = key_by_symbol(key), .action = action, .modifiers = modifiers});
}

static void on_text(GLFWwindow *handle, unsigned code_point)
{
    push(handle, (Event){EVENT_TEXT, .code = (int)code_point});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    push(handle, (Event){EVENT_BUTTON, .code = button, .action = action, .modifiers = modifiers});
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    int width = 0, height = 0, pixels_across = 0, pixels_down = 0;
    glfwGetWindowSize(handle, &width, &height);
    glfwGetFramebufferSize(handle, &pixels_across, &pixels_down);
    if (width > 0 && height > 0)
        push(handle,
             (Event){EVENT_MOVE, .x = x * pixels_across / width, .y = y * pixels_down / height});
}

static void on_enter(GLFWwindow *handle, int entered)
{
    if (!entered)
        push(handle, (Event){.kind = EVENT_LEAVE});
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    push(handle, (Event){EVENT_SCROLL, .x = x, .y = y});
}

static void on_focus(GLFWwindow *handle, int focused)
{
    push(handle, (Event){EVENT_FOCUS, .action = focused ? GLFW_PRESS : GLFW_RELEASE});
}

static void on_drop(GLFWwindow *handle, int count, const char *paths[])
{
    for (int i = 0; i < count; i++)
        push(handle, (Event){EVENT_DROP, .path = text_copy(paths[i])});
}

static void on_expose(GLFWwindow *handle)
{
    push(handle, (Event){.kind = EVENT_EXPOSE});
}

static void on_resize(GLFWwindow *handle, int width, int height)
{
    push(handle, (Event){EVENT_EXPOSE, .x = width, .y = height});
}

static void on_close(GLFWwindow *handle)
{
    push(handle, (Event){.kind = EVENT_CLOSE});
}

static void listen_to(Window *window)
{
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_text);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_move);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowRefreshCallback(handle, on_expose);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowCloseCallback(handle, on_close);
}

static void set_icon(GLFWwindow *handle)
{
    const Asset *file = asset_find("assets/icon/fatou.png");
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, file->data, file->size))
        return;
    image.format = PNG_FORMAT_RGBA;
    unsigned char *pixels = memory_zeroed((size_t)image.width * image.height, 4);
    if (png_image_finish_read(&image, NULL, pixels, 0, NULL))
        glfwSetWindowIcon(handle, 1, &(GLFWimage){(int)image.width, (int)image.height, pixels});
    free(pixels);
}

static void fit_screen(int *width, int *height)
{
    int room_across = 1600, room_down = 900;
    float scale = 1;
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    if (monitor) {
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &room_across, &room_down);
        glfwGetMonitorContentScale(monitor, &scale, NULL);
    }
    *width = (int)fmax(1, fmin(1440 * scale, 0.85 * room_across));
    *height = (int)fmax(1, fmin(900 * scale, 0.85 * room_down));
}

/* The monitor that shows the middle of the window. */
static GLFWmonitor *own_monitor(GLFWwindow *handle)
{
    int x = 0, y = 0, width = 0, height = 0, count = 0;
    glfwGetWindowPos(handle, &x, &y);
    glfwGetWindowSize(handle, &width, &height);
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left = 0, top = 0, across = 0, down = 0;
        glfwGetMonitorWorkarea(monitors[i], &left, &top, &across, &down);
        int inward = x + width / 2 - left, downward = y + height / 2 - top;
        if (inward >= 0 && inward < across && downward >= 0 && downward < down)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

static bool create_context(Window *window, int width, int height)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "fatou");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "fatou");
    window->handle = glfwCreateWindow(width, height, "fatou", NULL, NULL);
    if (!window->handle)
        return false;
    glfwMakeContextCurrent(window->handle);
    glewExperimental = GL_TRUE;
    GLenum status = glewInit();
    /* Under Wayland or EGL there is no GLX, but OpenGL works. */
    return status == GLEW_OK || status == GLEW_ERROR_NO_GLX_DISPLAY;
}

static void learn_display(Window *window)
{
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    window->in_software =
        renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    GLFWmonitor *monitor = own_monitor(window->handle);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    window->refresh_ms = 1000.0 / (mode && mode->refreshRate >= 30 ? mode->refreshRate : 60);
}

Window *window_open(int width, int height, Error *err)
{
    if (width > WINDOW_MAX_SIDE || height > WINDOW_MAX_SIDE) {
        error_set(err, ERROR_INPUT,
                  "--size: a window has at most %d pixels a side; \"fatou render\" makes larger "
                  "pictures",
                  WINDOW_MAX_SIDE);
        return NULL;
    }
    if (!glfwInit()) {
        error_set(err, ERROR_FAILED,
                  "there is no display to open a window on: run this in a desktop session, or use "
                  "\"fatou render -o picture.png\", which needs none");
        return NULL;
    }
    if (!width)
        fit_screen(&width, &height);
    Window *window = memory_zeroed(1, sizeof *window);
    if (!create_context(window, width, height)) {
        error_set(err, ERROR_FAILED,
                  "this display has no usable OpenGL 3.2: install its graphics driver or Mesa "
                  "(libgl1-mesa-dri), or use \"fatou render -o picture.png\", which needs none");
        window_close(window);
        return NULL;
    }
    window->swap_interval = -1;
    listen_to(window);
    set_icon(window->handle);
    glfwShowWindow(window->handle);
    learn_display(window);
    return window;
}

void window_close(Window *window)
{
    if (!window)
        return;
    glfwDestroyWindow(window->handle);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    /* This unloads the OpenGL driver, which sanitizers then take for a source of leaks. */
    glfwTerminate();
#endif
    for (Event event; window_next_event(window, &event);)
        free(event.path);
    free(window);
}

GLFWwindow *window_handle(const Window *window)
{
    return window->handle;
}

void window_wait(Window *window, double timeout_ms)
{
    if (window->count || timeout_ms <= 0)
        glfwPollEvents();
    else if (isinf(timeout_ms))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(timeout_ms / 1000);
}

void window_wake(void)
{
    glfwPostEmptyEvent();
}

bool window_size(const Window *window, int *width, int *height)
{
    glfwGetFramebufferSize(window->handle, width, height);
    return *width > 0 && *height > 0 && !glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
}

double window_scale(const Window *window)
{
    float scale = 1;
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    return scale;
}

double window_refresh_ms(const Window *window)
{
    return window->refresh_ms;
}

bool window_in_software(const Window *window)
{
    return window->in_software;
}

void window_toggle_full_screen(Window *window)
{
    GLFWwindow *handle = window->handle;
    if (glfwGetWindowMonitor(handle)) {
        glfwSetWindowMonitor(handle, NULL, window->windowed.x, window->windowed.y,
                             window->windowed.width, window->windowed.height, GLFW_DONT_CARE);
        return;
    }
    GLFWmonitor *monitor = own_monitor(handle);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    glfwGetWindowPos(handle, &window->windowed.x, &window->windowed.y);
    glfwGetWindowSize(handle, &window->windowed.width, &window->windowed.height);
    glfwSetWindowMonitor(handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void window_clear(void)
{
    glClearColor(0.07F, 0.08F, 0.11F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void window_present(Window *window, bool wait_for_refresh)
{
    if (window->swap_interval != (int)wait_for_refresh) {
        window->swap_interval = wait_for_refresh;
        glfwSwapInterval(window->swap_interval);
    }
    glfwSwapBuffers(window->handle);
    /* Otherwise frames could queue up, and the picture would trail the pointer. */
    if (!wait_for_refresh)
        glFinish();
}
