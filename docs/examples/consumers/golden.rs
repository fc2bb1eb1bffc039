use std::{fs, process::Command};

#[test]
fn golden() {
    let paths = fs::read_dir("golden").unwrap().map(|it| it.unwrap().path());
    for input in paths.filter(|path| path.extension() == Some("jsonnet".as_ref())) {
        let want = fs::read(input.with_extension("golden")).ok();
        let run = Command::new("my-jsonnet").arg(&input).output().unwrap();
        let got = run.status.success().then_some(run.stdout);
        assert!(got == want, "{input:?}");
    }
}
