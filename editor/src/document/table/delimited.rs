//! Reads and writes CSV and tab-separated text.

/// Joins lines of cells, with quotes where they are needed.
pub(super) fn write_delimited(delimiter: u8, lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for line in lines {
        _ = writer.write_record(line);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Splits a text into lines of cells. Each line has at least one cell.
pub fn read_delimited(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n");
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut lines = Vec::new();
    for record in reader.into_records().flatten() {
        // The CSV reader skips empty lines, which are cells in a single column.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        lines.extend(text.bytes().skip(start).take_while(|letter| *letter == b'\n').map(|_| vec![String::new()]));
        lines.push(record.iter().map(str::to_owned).collect());
    }
    lines
}
