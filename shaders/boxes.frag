// A box's frame, in its id's colour.
flat in vec4 frame_color;
out vec4 color;

void main() { color = frame_color; }
