use itertools::Itertools;

/// One line of CSV. A cell that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let cell = |text: String| {
        let runs = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        let text = if runs { format!("'{text}") } else { text };
        // Semicolons and tabs separate cells in some locales.
        if text.contains([',', ';', '"', '\t', '\r', '\n']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text
        }
    };
    cells.map(cell).join(",") + "\r\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_and_separators_stay_text() {
        let cells = ["=cmd()", " @x", "a,\"b\"", "x;=1", "2.5"].map(str::to_owned);
        assert_eq!(super::csv_line(cells.into_iter()), "'=cmd(),' @x,\"a,\"\"b\"\"\",\"x;=1\",2.5\r\n");
    }
}
