//! Line icons on a 16-pixel grid.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Alert,
    ArrowDown,
    ArrowUp,
    Bell,
    BellOff,
    Braces,
    Check,
    ChevronDown,
    ChevronLeft,
    Clock,
    Close,
    Columns,
    Comment,
    Copy,
    Expand,
    Directory,
    Gate,
    Globe,
    Info,
    Keyboard,
    List,
    Pause,
    Pencil,
    Rows,
    Search,
    Shrink,
    Stop,
    Terminal,
    Unfold,
}

pub fn render_icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Alert => "M8 2 1.5 13.5h13L8 2Zm0 4.5v3m0 2v.01",
        Icon::ArrowDown => "M8 3v10M4 9l4 4 4-4",
        Icon::ArrowUp => "M8 13V3M4 7l4-4 4 4",
        Icon::Bell => "M4 7a4 4 0 0 1 8 0v2.5l1.5 2h-11L4 9.5V7Zm2.5 6.5a1.7 1.7 0 0 0 3 0",
        Icon::BellOff => {
            "M6 3.5A4 4 0 0 1 12 7v2M4 6.5v3l-1.5 2h8m-4 2a1.7 1.7 0 0 0 3 0M2 2l12 12"
        }
        Icon::Braces => {
            "M6 2.5c-3 0-.5 5-3.5 5.5 3 .5.5 5.5 3.5 5.5m4-11c3 0 .5 5 3.5 5.5-3 .5-.5 5.5-3.5 5.5"
        }
        Icon::Check => "m3 8.5 3.5 3.5L13 4.5",
        Icon::ChevronDown => "m4 6 4 4 4-4",
        Icon::ChevronLeft => "M10 4 6 8l4 4",
        Icon::Clock => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 3v3l2 1.5",
        Icon::Close => "m4 4 8 8m0-8-8 8",
        Icon::Columns => {
            "M3 3h10a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1Zm5 0v10"
        }
        Icon::Comment => {
            "M3 3h10a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H8l-3 2.5V11H3a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1Z"
        }
        Icon::Copy => {
            "M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1Zm-4 4.5V3.5a1 1 0 0 1 1-1H10"
        }
        Icon::Expand => "M9.5 2.5h4v4m0-4-4 4m-3 7h-4v-4m0 4 4-4",
        Icon::Directory => {
            "M2 4.5a1 1 0 0 1 1-1h3L7.5 5H13a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1V4.5Z"
        }
        Icon::Gate => {
            "M8 1.5 13.5 3.5V8c0 3.2-2.3 5.4-5.5 6.5C4.8 13.4 2.5 11.2 2.5 8V3.5L8 1.5ZM6.5 6v3.5m3-3.5v3.5"
        }
        Icon::Globe => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 0c-3 3-3 9 0 12 3-3 3-9 0-12ZM2 8h12",
        Icon::Info => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 5.5V11m0-5.8v.01",
        Icon::Keyboard => {
            "M2.5 4h11a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1Zm2 2.7h.01m3.5 0h.01m3.5 0h.01M5.5 9.5h5"
        }
        Icon::List => "M6 4h7.5M6 8h7.5M6 12h7.5M2.5 4h.5m-.5 4h.5m-.5 4h.5",
        Icon::Pause => "M6 4v8m4-8v8",
        Icon::Pencil => "m10.5 2.5 3 3-8 8h-3v-3l8-8ZM9 4l3 3",
        Icon::Rows => {
            "M3 3h10a1 1 0 0 1 1 1v8a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1ZM2 8h12"
        }
        Icon::Search => "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9Zm3.3 7.8 3.2 3.2",
        Icon::Shrink => "M13.5 6.5h-4v-4m0 4 4-4m-11 7h4v4m0-4-4 4",
        Icon::Stop => "M5 4h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1Z",
        Icon::Terminal => "m3 4.5 3.5 3.5L3 11.5m5.5.5H13",
        Icon::Unfold => "m5 5.5 3-3 3 3m-6 5 3 3 3-3",
    };
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}
