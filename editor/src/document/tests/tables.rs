//! To spreadsheets and back.

use super::{Bench, open};
use crate::document::{EditSubject, MatrixColumn, Table, TablePlan};

pub(super) const FILES: [(&str, &str); 4] = [
    (
        "components/loot.json",
        "{ fields: { coins: { type: 'int', max: 5000 }, weight: { type: 'float' }, rarity: { type: 'enum', values: ['common', 'rare'] }, note: { type: 'text' } } }",
    ),
    ("entities/bat.json", r#"{ components: { loot: { coins: 10, weight: -0.1, note: '=1+1' } } }"#),
    ("entities/boss.json", r#"{ extends: 'bat', components: { loot: { note: 'say "hi",\n\tthen go' } } }"#),
    ("entities/rock.json", "{}"),
];

pub(super) fn with_table<T>(bench: &Bench, work: impl FnOnce(Table<'_>) -> T) -> T {
    let model = bench.project.model();
    let columns: Vec<_> = MatrixColumn::of_fields(model.schemas.get("loot").unwrap()).collect();
    work(Table { model, rows: &["bat", "boss", "rock"].map(EditSubject::of_type), columns: &columns })
}

fn described(plan: &TablePlan) -> Vec<String> {
    plan.writes
        .iter()
        .map(|(row, column, value)| format!("{row} {column} {value}"))
        .chain(plan.warnings.iter().cloned())
        .collect()
}

#[test]
fn exported_text_stays_text_and_coming_back_changes_nothing() {
    with_table(&open(&FILES), |table| {
        assert_eq!(
            table.to_csv(),
            "\u{feff}type,loot.coins,loot.weight,loot.rarity,loot.note\nbat,10,-0.1,common,'=1+1\nboss,10,-0.1,common,\"say \"\"hi\"\",\n\tthen go\"\nrock,,,,\n"
        );
        assert_eq!(described(&table.imported(&table.to_csv()).unwrap()), [""; 0]);
        assert_eq!(described(&table.pasted(&table.to_tsv(), (0, 0), (1, 1))), [""; 0]);
    });
}

#[test]
fn tables_as_other_programs_write_them_mean_the_same() {
    let tables = [
        "type,loot.weight,loot.rarity\nboss,1.5,rare\n",
        "\u{feff}Balance, March\r\n\r\nName;Loot.Weight;LOOT: RARITY;\r\n;;\r\nBoss;1,5;RARE;\r\n\r\n",
        "sep=;\ntype;rarity;weight\n boss ;Rare;\"1,5\"",
        "type\tweight\trarity\nboss\t1,5\trare",
    ];
    for text in tables {
        let mut found = with_table(&open(&FILES), |table| described(&table.imported(text).unwrap()));
        found.sort();
        assert_eq!(found, ["boss loot.rarity rare", "boss loot.weight 1.5"], "{text}");
    }
}

#[test]
fn what_is_unsure_is_named_cell_by_cell() {
    let plan = with_table(&open(&FILES), |table| {
        table.imported("type\tloot.coins\tloot.rarity\tloot.wieght\nbat\t1,250\trar\nboss\t9000\trare\nbos\t1").unwrap()
    });
    let expected = [
        "boss loot.rarity rare",
        "There is no column `loot.wieght`; did you mean `loot.weight`?",
        "bat, loot.coins: `1,250` could be 1.250 or 1250",
        "bat, loot.rarity: there is no value `rar`; did you mean `rare`?",
        "boss, loot.coins: 9000 is more than 5000, the most for `coins`",
        "Line 4: there is no row `bos`; did you mean `boss`?",
    ];
    assert_eq!(described(&plan), expected);
}

#[test]
fn an_heir_that_would_follow_its_type_against_the_text_and_a_line_with_too_many_cells_are_named() {
    let plan = with_table(&open(&FILES), |table| table.imported("type,loot.coins\nbat,20\nboss,10\nrock,1,5").unwrap());
    let warnings = [
        "Line 4 has more cells than there are headings; is a decimal comma not in quotes?",
        "boss, loot.coins: it would follow bat to 20, but the text has 10",
    ];
    assert_eq!((plan.writes.len(), plan.inheriting_cells.len()), (1, 1));
    assert_eq!(plan.warnings, warnings);
}

#[test]
fn an_empty_line_in_one_pasted_column_keeps_the_rows_in_step() {
    let plan = with_table(&open(&FILES), |table| table.pasted("Coins\r\n1\r\n\r\n3\r\n", (0, 0), (1, 1)));
    assert_eq!(described(&plan), ["bat loot.coins 1", "rock loot.coins 3"]);
}

#[test]
fn a_factor_works_on_what_each_cell_showed_before() {
    let mut bench = open(&FILES);
    let plan = with_table(&bench, |table| Table { columns: &table.columns[..1], ..table }.typed("*1.26"));
    bench.edit(|draft| plan.apply(draft));
    assert_eq!(["bat", "boss"].map(|name| bench.get(&EditSubject::of_type(name), "loot.coins")), ["13", "13"]);
}
