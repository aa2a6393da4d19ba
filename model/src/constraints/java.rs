//! Marathon's regexes are Java's.

use super::re2::Pattern;

/// `None` unless Java and RE2 read it alike. So there is none for lookaround, backreferences, possessive repeats and
/// classes within classes.
pub fn java_pattern(regex: &str) -> Option<Pattern> {
    let (mut rest, mut is_in_class, mut last) = (regex, false, ' ');
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' if rest.starts_with('Q') => rest = rest.split_once("\\E").map_or("", |(_, after)| after),
            '\\' => {
                let escaped =
                    rest.chars().next().filter(|next| !next.is_alphanumeric() || "dDwWsSt".contains(*next))?;
                rest = &rest[escaped.len_utf8()..];
            }
            '[' if is_in_class => return None,
            '&' if is_in_class && last == '&' => return None,
            '[' | ']' => is_in_class = letter == '[',
            '(' if !is_in_class
                && rest.starts_with('?')
                && !["?:", "?i)", "?i:"].iter().any(|start| rest.starts_with(start)) =>
            {
                return None;
            }
            '+' if !is_in_class && "*+?}".contains(last) => return None,
            _ => {}
        }
        last = letter;
    }
    Pattern::new(regex).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_both_dialects_read_alike_is_evaluated() {
        for regex in [r"[mr]5\.2xlarge", r"(?i)M5\.\d+xlarge", r"\Qm5.2x\Elarge", r"(?:a|m5)[.+]+2xlarge\+*"] {
            assert!(java_pattern(regex).unwrap().matches("m5.2xlarge"), "{regex}");
        }
        for regex in ["(?!a).*", "(?<=a)b", r"(a)\1", "a++", "[a-z&&[^b]]", "[[:alpha:]]", r"\p{Lower}", "(?>a)", "(a"]
        {
            assert!(java_pattern(regex).is_none(), "{regex}");
        }
    }
}
