/* The GLFW window, its OpenGL context, and its input as a queue of events. There is one at a time,
 * on the main thread. Positions and sizes are in pixels of the framebuffer. */
#pragma once

#include "base/error.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef enum {
    EVENT_KEY,
    EVENT_TEXT,
    EVENT_BUTTON,
    EVENT_MOVE,
    EVENT_SCROLL,
    EVENT_LEAVE, /* the pointer left the window */
    EVENT_FOCUS,
    EVENT_DROP,
    EVENT_EXPOSE, /* the window must be drawn again */
    EVENT_CLOSE,
} EventKind;

typedef struct {
    EventKind kind;
    /* A button, a code point, or a key: the one that bears the symbol in the user's layout. */
    int code;
    int action; /* GLFW_PRESS, GLFW_REPEAT or GLFW_RELEASE; gaining the focus is a press */
    int modifiers;
    double x, y; /* from the top left; of a scroll, its amount */
    char *path;  /* of a drop; whoever takes the event frees it */
} Event;

typedef struct Window Window;

/* A size of 0 fits the screen. */
Window *window_open(int width, int height, Error *err);
void window_close(Window *window);
GLFWwindow *window_handle(const Window *window);

/* Gathers events, waiting up to `timeout_ms`, which may be infinite, if there are none. */
void window_wait(Window *window, double timeout_ms);
/* Ends a wait. Any thread may call it while a window is open. */
void window_wake(void);
bool window_next_event(Window *window, Event *event);

/* Returns false if there is nothing to draw on, as when minimised. */
bool window_size(const Window *window, int *width, int *height);
/* Pixels for each unit of the interface: 2 on a typical HiDPI screen. */
double window_scale(const Window *window);
double window_refresh_ms(const Window *window);
/* Whether OpenGL itself runs on the CPU. */
bool window_in_software(const Window *window);

void window_toggle_full_screen(Window *window);
/* Fills the whole framebuffer with the colour that shows before the first picture. */
void window_clear(void);
void window_present(Window *window, bool wait_for_refresh);
