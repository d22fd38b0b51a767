#version 150

/* A bare fetch, because software OpenGL pays for every instruction at every pixel. */
uniform sampler2D picture;
in vec2 texel;
out vec4 colour;

void main()
{
    colour = texture(picture, texel);
}
