/// Text to look for, whatever its case.
#[derive(Clone)]
pub struct Needle(String);

impl Needle {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    /// One for each word.
    pub fn words(text: &str) -> Vec<Self> {
        text.split_whitespace().map(Self::new).collect()
    }

    pub fn is_in(&self, text: &str) -> bool {
        let (needle, hay) = (self.0.as_bytes(), text.as_bytes());
        match needle.first() {
            None => true,
            Some(_) if !self.0.is_ascii() => text.to_lowercase().contains(&self.0),
            Some(first) => hay
                .windows(needle.len())
                .any(|window| window[0].to_ascii_lowercase() == *first && window.eq_ignore_ascii_case(needle)),
        }
    }

    pub(crate) fn length(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        if self.0.is_ascii() { text.eq_ignore_ascii_case(&self.0) } else { text.to_lowercase() == self.0 }
    }
}
