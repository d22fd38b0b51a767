#version 150

in vec4 corner; /* on the screen, then in the picture */
out vec2 texel;

void main()
{
    texel = corner.zw;
    gl_Position = vec4(corner.xy, 0.0, 1.0);
}
