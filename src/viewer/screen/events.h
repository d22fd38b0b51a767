/* A window's input, as a queue. Positions are in pixels of the framebuffer. */
#pragma once

#include "viewer/screen/glfw.h"

#include <stdbool.h>

#define EVENT_QUEUE_LENGTH 4096 /* four seconds of a 1000 Hz mouse */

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
    double ms;   /* when a button's event arrived */
    char *path;  /* of a drop; whoever takes the event frees it */
} Event;

/* Starts zeroed. */
typedef struct {
    Event events[EVENT_QUEUE_LENGTH];
    int head, count;
} EventQueue;

/* The queue must outlive the window. */
void events_listen(EventQueue *queue, GLFWwindow *handle);
bool events_next(EventQueue *queue, Event *event);
void events_clear(EventQueue *queue);
