// The span that holds a place.
Span span_of(Ref_Span spans, uint count, uint place) {
    uint low = 0;
    for (uint left = count; left > 1; left -= left / 2) {
        if (spans.at[low + left / 2].first <= place) low += left / 2;
    }
    return spans.at[low];
}
