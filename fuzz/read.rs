//! Any text, in the language that it looks like and in one other: it is refused at a real place, or it converts,
//! verifies, is narrated, and prints as text that reads again.
#![no_main]

use phiscope_story::{Request, Run};
use phiscope_syntax::{Language, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for language in [None, Some(Language::ALL[bytes.len() % Language::ALL.len()])] {
        let mut request = Request::default();
        request.language = language;
        match Run::new(&text, &request) {
            Ok(run) => {
                (0..=run.story.last_step()).step_by(7).for_each(|step| _ = run.story.frame(step).telling());
                let last = run.story.frame(run.story.last_step());
                run.story.function().blocks().iter().for_each(|&block| _ = last.lines(block).count());
                let (printed, language) = (run.program.print(None, None), run.program.language());
                // LLVM IR that we carry through unread may be nonsense, and need not read again once it is changed.
                if language != Language::Llvm {
                    let language = if matches!(language, Language::Dot | Language::Mermaid) { Language::Tac } else { language };
                    assert_eq!(parse(&printed, Some(language)).err(), None, "{printed}");
                }
            }
            Err(errors) => assert!(errors.iter().all(|error| text.get(error.span.range()).is_some() && !error.message.contains("wrong result"))),
        }
    }
});
