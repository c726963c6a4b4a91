//! A test here also makes `cargo test` build the binary, which the end-to-end tests run.

#[test]
fn a_wrong_call_ends_with_status_2() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_weft-player")).arg("--ticks=x").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
}
