// When a pass has materials, this file is replaced by one with their code, and a branch for each.
vec4 run_material(uint shader, Fragment fragment) {
    return fragment.color;
}
