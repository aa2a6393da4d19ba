/// Escapes what could move the cursor, change colours or reorder the line.
pub fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .flat_map(|c| {
            is_unsafe(c).then(|| c.escape_default()).into_iter().flatten().chain((!is_unsafe(c)).then_some(c))
        })
        .collect()
}
