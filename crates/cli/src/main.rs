//! The `phiscope` command. Exit status: 0 done, 1 a fault in the input or a wrong answer, 2 a wrong call.

mod analyze;
mod arguments;
mod check;
mod input;
mod links;
mod machine;
mod steps;
mod transform;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use arguments::Command;

/// With the system's allocator, a third of the time on a large module goes to allocating and to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why a command stopped. The user has been told of a fault in the input by the time that it is returned.
enum Failure {
    Input,
    Call(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

type Outcome<T = ()> = Result<T, Failure>;

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match Command::parse() {
        Command::Analyze(arguments) => analyze::analyze(&arguments, &mut out),
        Command::Opt(arguments) => transform::opt(&arguments, &mut out),
        Command::Run(arguments) => transform::run(&arguments, &mut out),
        Command::Trace(arguments) => steps::trace(&arguments, &mut out),
        Command::Draw(arguments) => steps::draw(&arguments, &mut out),
        Command::Check(arguments) => check::check(&arguments, &mut out),
        Command::Machine(arguments) => machine::describe(&arguments, &mut out),
    };
    let (status, message) = match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) => (1, format!("cannot write the output: {error}")),
        Err(Failure::Input) => return ExitCode::FAILURE,
        Err(Failure::Call(message)) => (2, message),
    };
    eprintln!("error: {message}");
    ExitCode::from(status)
}
