//! Measures the space that is available to the rows of a diff.

use leptos::prelude::window;
use std::cell::Cell;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq)]
pub struct ViewportSize {
    pub width: i32,
    pub max_height: i32,
}

thread_local! {
    static LAST_SIZE: Cell<ViewportSize> = const { Cell::new(ViewportSize { width: 714, max_height: 320 }) };
}

impl ViewportSize {
    /// Returns the last measured size, or the size in a DSH card before any measurement.
    pub fn estimate() -> Self {
        LAST_SIZE.get()
    }

    /// Sets the maximum height of `grid` and returns its size, or `None` if it is hidden.
    pub fn measure(grid: &HtmlElement) -> Option<Self> {
        let width = Some(grid.offset_width()).filter(|width| *width > 0)?;
        // Subtract the rest of the frame, so that the card does not need to scroll too.
        let frame_height = grid.parent_element()?.client_height() - grid.offset_height();
        let apply_max_height = |height: &str| {
            HtmlElement::style(grid).set_property("max-height", height).ok()?;
            let pixels =
                window().get_computed_style(grid).ok()??.get_property_value("max-height").ok()?;
            pixels.strip_suffix("px")?.split('.').next()?.parse().ok()
        };
        let preferred_limit =
            format!("max(160px, min(var(--diff-most), var(--diff-room) - {frame_height}px))");
        // A page can unset the limits, but the grid must scroll for the virtual list to render its
        // rows.
        let max_height = apply_max_height(&preferred_limit).or_else(|| apply_max_height("80vh"))?;
        LAST_SIZE.set(Self { width, max_height });
        Some(LAST_SIZE.get())
    }
}
