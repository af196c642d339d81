//! Line charts as inline SVG. Their colours come from the report's style sheet.

/// The plotting area within a view box of 560 by 250: left, right, bottom and top.
const AREA: [f64; 4] = [56.0, 544.0, 208.0, 12.0];

/// A longer series is thinned to the worst point of each stretch, so that no spike is lost.
const MOST_POINTS: usize = 600;

/// A line with its CSS class.
pub struct Series {
    pub class: &'static str,
    pub points: Vec<[f64; 2]>,
}

/// Round values from zero to at least `most`.
fn ticks(most: f64, least_step: f64) -> Vec<f64> {
    let rough = (most / 5.0).max(least_step);
    let power = 10_f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
    (0..=((most / step).ceil() as usize).max(1)).map(|index| index as f64 * step).collect()
}

fn label(value: f64) -> String {
    match value {
        1e6.. => format!("{}M", (value / 1e6) as f32),
        1e4.. => format!("{}k", (value / 1e3) as f32),
        _ => (value as f32).to_string(),
    }
}

/// Milliseconds against a count, with both axes starting at zero.
pub fn chart(series: &[Series], x_title: &str) -> String {
    let [left, right, bottom, top] = AREA;
    let most =
        |axis: usize| series.iter().flat_map(|series| &series.points).map(|point| point[axis]).fold(0.0, f64::max);
    let (x_ticks, y_ticks) = (ticks(most(0), 1.0), ticks(most(1), 1e-3));
    let x = |value: f64| left + value / x_ticks[x_ticks.len() - 1] * (right - left);
    let y = |value: f64| bottom + value / y_ticks[y_ticks.len() - 1] * (top - bottom);

    let mut svg = format!(r#"<svg viewBox="0 0 560 250" role="img" aria-label="milliseconds against {x_title}">"#);
    for &tick in &y_ticks {
        let (y, label) = (y(tick), label(tick));
        svg += &format!(
            r#"<path class="rule" d="M{left} {y:.1}H{right}"/><text x="50" y="{:.1}" text-anchor="end">{label}</text>"#,
            y + 4.0
        );
    }
    for &tick in &x_ticks {
        svg += &format!(r#"<text x="{:.1}" y="225" text-anchor="middle">{}</text>"#, x(tick), label(tick));
    }
    svg += &format!(
        r#"<text x="300" y="245" text-anchor="middle">{x_title}</text><text transform="translate(12 118) rotate(-90)">ms</text>"#
    );
    for Series { class, points } in series {
        let stretches = points.chunks(points.len().div_ceil(MOST_POINTS).max(1));
        let worst = stretches.filter_map(|stretch| stretch.iter().max_by(|a, b| a[1].total_cmp(&b[1])));
        let places: Vec<_> = worst.map(|point| format!("{:.1},{:.1}", x(point[0]), y(point[1]))).collect();
        svg += &format!(r#"<polyline class="{class}" points="{}"/>"#, places.join(" "));
        if places.len() <= 40 {
            svg += &format!(r#"<path class="{class} dots" d="M{}h0"/>"#, places.join("h0M"));
        }
    }
    svg + "</svg>"
}
