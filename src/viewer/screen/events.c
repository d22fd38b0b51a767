#include "viewer/screen/events.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/screen/desktop.h"

#include <math.h>
#include <stdlib.h>

static void push(GLFWwindow *handle, Event event)
{
    EventQueue *queue = glfwGetWindowUserPointer(handle);
    if (queue->count < EVENT_QUEUE_LENGTH)
        queue->events[(queue->head + queue->count++) % EVENT_QUEUE_LENGTH] = event;
    else
        free(event.path);
}

bool events_next(EventQueue *queue, Event *event)
{
    if (!queue->count)
        return false;
    *event = queue->events[queue->head];
    queue->head = (queue->head + 1) % EVENT_QUEUE_LENGTH;
    queue->count--;
    return true;
}

void events_clear(EventQueue *queue)
{
    for (Event event; events_next(queue, &event);)
        free(event.path);
}

/* The Latin letter that the key bears in the user's layout, in upper case, or 0. */
static int letter_on(int key)
{
    const char *name = glfwGetKeyName(key, 0);
    return name && name[0] >= 'a' && name[0] <= 'z' && !name[1] ? name[0] - 'a' + 'A' : 0;
}

static bool layout_has(int letter)
{
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_GRAVE_ACCENT; key++)
        if (letter_on(key) == letter)
            return true;
    return false;
}

/* GLFW names keys by their place on a US keyboard, but Ctrl+Z should be wherever Z is. In a layout
 * with no Z, such as the Russian or the Greek, it stays in the US place. */
static int key_by_symbol(int key)
{
    if (key == GLFW_KEY_KP_ENTER)
        return GLFW_KEY_ENTER;
    if (key < GLFW_KEY_APOSTROPHE || key > GLFW_KEY_GRAVE_ACCENT)
        return key;
    int letter = letter_on(key);
    if (letter)
        return letter;
    return layout_has(key) ? GLFW_KEY_UNKNOWN : key;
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
    push(handle, (Event){EVENT_BUTTON, .code = button, .action = action, .modifiers = modifiers,
                         .ms = clock_ms()});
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
    /* Until 3.5, GLFW takes a wheel's notch on Wayland for 10 units, though most compositors send
     * 15. A touchpad seldom hits a multiple of that. */
    bool miscounted = GLFW_RELEASE_NUMBER < 305 && desktop_is_wayland() && fmod(y, 1.5) == 0;
    push(handle, (Event){EVENT_SCROLL, .x = x, .y = miscounted ? y / 1.5 : y});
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

static void on_rescale(GLFWwindow *handle, float x, float y)
{
    push(handle, (Event){EVENT_EXPOSE, .x = x, .y = y});
}

static void on_close(GLFWwindow *handle)
{
    push(handle, (Event){.kind = EVENT_CLOSE});
}

void events_listen(EventQueue *queue, GLFWwindow *handle)
{
    glfwSetWindowUserPointer(handle, queue);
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
    glfwSetWindowContentScaleCallback(handle, on_rescale);
    glfwSetWindowCloseCallback(handle, on_close);
}
