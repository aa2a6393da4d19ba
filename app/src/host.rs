//! What `public/boot.js` and the page around the app provide.

use leptos::prelude::document;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = offerscope)]
extern "C" {
    pub fn crashed(cause: &str);
    #[wasm_bindgen(catch)]
    pub async fn embedded(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = decodeChosen)]
    pub fn decode_chosen(files: &web_sys::FileList) -> js_sys::Promise;
    #[wasm_bindgen(js_name = decodeDropped)]
    pub fn decode_dropped(transfer: &web_sys::DataTransfer) -> js_sys::Promise;
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    pub fn keep(bytes: &JsValue) -> u32;
    #[wasm_bindgen(catch)]
    pub async fn kept(number: u32) -> Result<JsValue, JsValue>;
    pub fn release(number: u32);
    /// The numbers are those of kept bytes. A failure is a clause.
    #[wasm_bindgen(catch, js_name = askWorker)]
    pub async fn ask_worker(
        name: &str,
        query: &[u8],
        cluster: u32,
        earlier: u32,
        tasks: Option<u32>,
        progress: &Closure<dyn Fn(f64)>,
        abort: Option<web_sys::AbortSignal>,
    ) -> Result<JsValue, JsValue>;
    pub fn download(name: &str, content: &[u8]);
    /// Tells the login page why the user is sent there, and who they were.
    pub fn leaving(why: &str, user: Option<String>);
    #[wasm_bindgen(js_name = hasSelection)]
    pub fn has_selection(area: &web_sys::Element) -> bool;
    #[wasm_bindgen(js_name = widthOf)]
    pub fn width_of(room: &web_sys::Element) -> f32;
    /// Of the picture in `room`, with these words above and below it.
    #[wasm_bindgen(js_name = saveImage)]
    pub fn save_image(room: &web_sys::Element, title: &str, caption: &str, note: &str, source: &str);
    #[wasm_bindgen(js_name = secondsAheadOfUtc)]
    pub fn seconds_ahead_of_utc(time: f64) -> i32;
    #[wasm_bindgen(js_name = prefersUtc)]
    pub fn prefers_utc() -> bool;
    #[wasm_bindgen(js_name = preferUtc)]
    pub fn prefer_utc(is_preferred: bool);
    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();
}

#[wasm_bindgen(js_namespace = performance)]
extern "C" {
    /// Milliseconds, on a clock that never jumps.
    pub fn now() -> f64;
}

/// A `data-` attribute of the root element.
pub fn setting(name: &str) -> Option<String> {
    document().document_element()?.get_attribute(&format!("data-{name}"))
}

/// The path that the server is under. An exported file has no server.
pub fn base() -> Option<String> {
    setting("base")
}

/// The name and the base path of each, if the server has several.
pub fn clusters() -> Vec<(String, String)> {
    let listed = setting("clusters").unwrap_or_default();
    listed
        .split(' ')
        .filter_map(|one| one.split_once('='))
        .map(|(name, base)| (name.to_owned(), base.to_owned()))
        .collect()
}

/// Of the one among them that this tab shows.
pub fn cluster_name() -> Option<String> {
    clusters().into_iter().find(|(_, its)| base().as_ref() == Some(its)).map(|(name, _)| name)
}

pub fn is_front_page() -> bool {
    !clusters().is_empty() && cluster_name().is_none()
}
