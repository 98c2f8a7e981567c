//! `phiscope machine`, and the description that `--machine` names.

use std::io::{self, Write};
use std::path::Path;

use phiscope_ir::machine::{Machine, Opcode, Param, Place};
use phiscope_story::derivation;
use phiscope_syntax::{MACHINES, parse_machine};
use serde::Serialize;

use crate::arguments::Describe;
use crate::input::Input;
use crate::{Failure, Outcome};

#[derive(Serialize)]
struct Report<'a> {
    instructions: Vec<Roles<'a>>,
}

#[derive(Serialize)]
struct Roles<'a> {
    name: &'a str,
    r#in: Vec<&'a str>,
    out: Vec<&'a str>,
    same: Vec<&'a str>,
    r#use: Vec<&'a str>,
    def: Vec<&'a str>,
}

/// One of the machines that come with phiscope, or else a file.
pub(crate) fn load(name: &Path) -> Outcome<Machine> {
    let input = match MACHINES.iter().find(|(id, _)| name.as_os_str() == *id) {
        Some(&(id, text)) => Input::new(id.to_owned(), text.to_owned()),
        None if name.as_os_str() != "-" && name.extension().is_none() && !name.exists() => {
            let known: Vec<&str> = MACHINES.iter().map(|&(id, _)| id).collect();
            return Err(Failure::Call(format!(
                "no machine or file is called `{}`; the machines are {}",
                name.display(),
                known.join(", ")
            )));
        }
        None => Input::open(name)?,
    };
    parse_machine(&input.text).map_err(|errors| input.fail(&errors))
}

pub(crate) fn describe(Describe { file, json }: &Describe, out: &mut dyn Write) -> Outcome {
    let machine = load(file)?;
    if *json {
        let report = Report { instructions: machine.opcodes.iter().map(|opcode| roles(&machine, opcode)).collect() };
        serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?;
        return Ok(writeln!(out)?);
    }
    for opcode in &machine.opcodes {
        writeln!(out, "{}", derivation::heading(opcode))?;
        derivation::derive(&machine, opcode).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    Ok(())
}

fn roles<'a>(machine: &'a Machine, opcode: &'a Opcode) -> Roles<'a> {
    let names = |places: &[Place], is_wanted: &dyn Fn(Place) -> bool| {
        places.iter().filter(|&&place| is_wanted(place)).map(|&place| machine.place_name(opcode, place)).collect()
    };
    let is_explicit = |place| matches!(place, Place::Param(index) if opcode.params[index].1 == Param::Register);
    let is_fixed = |place| matches!(place, Place::Fixed(_));
    Roles {
        name: &opcode.name,
        r#in: names(&opcode.operands, &is_explicit),
        out: names(&opcode.defs, &is_explicit),
        same: names(&opcode.defs, &|place| is_explicit(place) && opcode.operands.contains(&place)),
        r#use: names(&opcode.operands, &is_fixed),
        def: names(&opcode.defs, &is_fixed),
    }
}
