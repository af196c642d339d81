//! Line charts as inline SVG. Their colours come from the report's style sheet.

// The edges of the plotting area, within a view box of 560 by 250.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 544.0;
const BOTTOM: f64 = 208.0;
const TOP: f64 = 12.0;

/// A longer series is thinned to the worst point of each stretch, so that no spike is lost.
const MOST_POINTS: usize = 600;

/// A line with its CSS class.
pub struct Series {
    pub class: &'static str,
    pub points: Vec<[f64; 2]>,
}

/// The values to mark on an axis: round numbers from zero to at least `most`.
fn ticks(most: f64, least_interval: f64) -> Vec<f64> {
    let rough = (most / 5.0).max(least_interval);
    let power = 10_f64.powf(rough.log10().floor());
    let interval = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&interval| interval >= rough)
        .unwrap_or(10.0 * power);
    (0..=((most / interval).ceil() as usize).max(1)).map(|index| index as f64 * interval).collect()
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
    let most =
        |axis: usize| series.iter().flat_map(|series| &series.points).map(|point| point[axis]).fold(0.0, f64::max);
    let x_ticks = ticks(most(0), 1.0);
    let y_ticks = ticks(most(1), 1e-3);
    let x = |value: f64| LEFT + value / x_ticks[x_ticks.len() - 1] * (RIGHT - LEFT);
    let y = |value: f64| BOTTOM + value / y_ticks[y_ticks.len() - 1] * (TOP - BOTTOM);

    let mut svg = format!(r#"<svg viewBox="0 0 560 250" role="img" aria-label="milliseconds against {x_title}">"#);
    for &tick in &y_ticks {
        let y = y(tick);
        let label = label(tick);
        svg += &format!(
            r#"<path class="rule" d="M{LEFT} {y:.1}H{RIGHT}"/><text x="50" y="{:.1}" text-anchor="end">{label}</text>"#,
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
        let coordinates: Vec<_> = worst.map(|point| format!("{:.1},{:.1}", x(point[0]), y(point[1]))).collect();
        svg += &format!(r#"<polyline class="{class}" points="{}"/>"#, coordinates.join(" "));
        if coordinates.len() <= 40 {
            svg += &format!(r#"<path class="{class} dots" d="M{}h0"/>"#, coordinates.join("h0M"));
        }
    }
    svg + "</svg>"
}
