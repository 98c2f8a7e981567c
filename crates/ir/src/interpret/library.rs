//! The few functions of C and Python that a run knows. A function of the program with the same name comes first.

use super::fault::Fault;
use super::format::{self, Argument};
use super::value::Value;
use super::{Call, Control, Interpreter};
use crate::instruction::{Instruction, Operand};

impl<'a> Interpreter<'a> {
    /// Runs a call of a function that the program does not define.
    pub(super) fn call_library(&mut self, call: &Call<'a>, instruction: Instruction) -> Result<Control, Fault> {
        let name = call.function.text(instruction.text);
        let unknown = || Fault::Undecidable(format!("what `{name}` does: the program has no function of that name"));
        let is_known = matches!(
            name,
            "printf" | "puts" | "putchar" | "exit" | "assert" | "abs" | "labs" | "min" | "max" | "pow" | "bool"
        );
        if !is_known || call.function.signature.is_typed {
            return Err(unknown());
        }

        let mut arguments = Vec::new();
        for &operand in instruction.operands {
            arguments.push(match string(call, operand) {
                Some(bytes) => Argument::String(bytes),
                None => Argument::Int(self.read(call, operand)?.int()?),
            });
        }

        use Argument::{Int, String};
        let integers = || arguments.iter().filter_map(Argument::int);
        let result = match (name, &arguments[..]) {
            ("printf", [String(format), rest @ ..]) => self.write(&format::printf(format, rest)?)?,
            ("puts", [String(line)]) => self.write(&[line, &b"\n"[..]].concat())?,
            ("putchar", &[Int(code)]) => {
                self.write(&[code as u8])?;
                Value::Int(code & 0xff)
            }
            ("exit", []) => return Ok(Control::Halt(0)),
            ("exit", &[Int(status)]) => return Ok(Control::Halt(status)),
            ("assert", [Int(0)]) => return Err(Fault::Invalid("this assertion does not hold".into())),
            ("assert", [Int(_)]) => Value::Undefined,
            ("abs" | "labs", &[Int(value)]) => Value::Int(value.wrapping_abs()),
            ("min", [_, _, ..]) => Value::Int(integers().min().ok_or_else(unknown)?),
            ("max", [_, _, ..]) => Value::Int(integers().max().ok_or_else(unknown)?),
            ("pow", &[Int(base), Int(exponent)]) => match u32::try_from(exponent) {
                Ok(exponent) => Value::Int(base.wrapping_pow(exponent)),
                Err(_) => return Err(Fault::Undecidable(format!("a power of {exponent}: a run knows only integers"))),
            },
            ("bool", &[Int(value)]) => Value::PythonBool(value != 0),
            _ => return Err(unknown()),
        };
        if let Some(&def) = instruction.defs.first() {
            self.in_flight.push(result);
            self.assign_in_flight(call, std::iter::once(def));
        }
        Ok(Control::Continue)
    }

    /// Runs a `print`, which writes one line with a space between its values.
    pub(super) fn print(&mut self, call: &Call<'a>, operands: &[Operand]) -> Result<(), Fault> {
        let mut words = Vec::new();
        for &operand in operands {
            words.push(match string(call, operand) {
                Some(bytes) => bytes,
                None => self.read(call, operand)?.to_string().into_bytes(),
            });
        }
        let mut line = words.join(&b' ');
        line.push(b'\n');
        self.write(&line)?;
        Ok(())
    }

    /// Gives the number of bytes written, as `printf` does.
    fn write(&mut self, bytes: &[u8]) -> Result<Value, Fault> {
        self.clock += 1;
        if let Some(watch) = &mut self.watch {
            watch.lines += bytes.iter().filter(|&&byte| byte == b'\n').count();
        }
        self.output.write_all(bytes)?;
        Ok(Value::Int(bytes.len() as i64))
    }
}

/// The bytes of an operand that is a string in double quotes.
fn string(call: &Call, operand: Operand) -> Option<Vec<u8>> {
    let Operand::Text(text) = operand else { return None };
    let inner = call.function.text(text).strip_prefix('"')?.strip_suffix('"')?;
    Some(crate::escapes::unescape(inner))
}
