#version 460
// Writes the live data of the sprites that `animate.comp` animates, in groups that tween any. It is a kernel of its own,
// so that other animated scenes do not pay for its code.
#define ARGS AnimateArgs
#include "animate/tween.glsl"
#include "materials/data.glsl"

DataTweenRecord tween_at(SourceRecord source, uint slot, uint place) {
    Ref_DataTweenRecord stream = source.data_tweens;
    if (place == 1) stream = source.data_tweens_1;
    if (place == 2) stream = source.data_tweens_2;
    if (place == 3) stream = source.data_tweens_3;
    return stream.at[slot];
}

void main() {
    uint index, slot;
    if (!find_slot(index, slot)) return;
    SourceRecord source = args.sources.at[index];
    GroupRecord group = args.groups.at[index];
    uint places = 0;
    for (uint place = 0; place < STACK_PLACES; place++) places |= uint(has_data_tweens(source.streams, place)) << place;
    for (; places != 0 && slot < source.len; places &= places - 1) {
        uint place = findLSB(places);
        DataTweenRecord record = tween_at(source, slot, place);
        vec4 data = own_data(group, slot, place), other = vec4(uintBitsToFloat(record.tween.other), record.other_zw);
        float t;
        if (tween_progress(record.tween, t))
            data = (record.tween.flags & TWEEN_FROM_OWN) != 0 ? data + (other - data) * t : other + (data - other) * t;
        Mut_vec4(source.live_data).at[slot * STACK_PLACES + place] = data;
    }
}
