//! The macro that turns the table into code: the enums `Pass`, `Phase` and `Event`, and the dispatch.
//!
//! Every field of a row but its options, its rival, its phases and its events is required, and every `match` here has one
//! arm for each row, so a pass cannot be half added.

macro_rules! passes {
    ($(
        $pass:ident($($argument:ident: $parameter:ident),*) {
            id: $id:literal, title: $title:literal, purpose: $purpose:ident,
            summary: $summary:literal,
            role: $role:ident, needs: $needs:ident $(if $needs_if:ident)?,
            leaves: $leaves:ident, refuses: [$($exclusion:ident),*],
            $(options: [$($setting:expr),* $(,)?],)?
            $(compare: $rival:ident,)?
            run: |$job:ident| $run:expr,
            $(phases: {$(
                $(#[$phase_doc:meta])*
                $phase:ident
                $(($value:ident: $value_type:ty))?
                $({ $($(#[$field_doc:meta])* $field:ident: $field_type:ty,)* })?
                = $begin:ty,
            )*},)?
            $(events: { $($variant:ident($event:ty),)* },)?
        }
    )*) => {
        /// Something that can be done to a function, or found out about it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Pass { $(#[doc = $summary] $pass),* }

        impl Pass {
            /// Every pass, in the order of the table.
            pub const ALL: &[Pass] = &[$(Pass::$pass),*];

            pub(super) fn row(self) -> &'static Row {
                match self {
                    $(Pass::$pass => &const { Row {
                        id: $id,
                        title: $title,
                        purpose: Purpose::$purpose,
                        summary: $summary,
                        parameters: &[$(parameter::$parameter.shape),*],
                        role: Role::$role,
                        needs: Code::$needs,
                        needs_if: optional!($(settings::$needs_if)?),
                        leaves: Code::$leaves,
                        refuses: &[$(exclusions::$exclusion),*],
                        settings: &const { [$($($setting),*)?] },
                        rival: optional!($(rival::$rival)?),
                    } },)*
                }
            }

            /// Reads the arguments, of which there are as many as the row allows, and runs the algorithm.
            pub(super) fn dispatch(self, words: &[String], job: Job<impl Tracer>) -> Result<(), Refusal> {
                let mut arguments = Arguments { function: job.function, words };
                match self {
                    $(Pass::$pass => {
                        $(let $argument = (parameter::$parameter.read)(&mut arguments)?;)*
                        let $job = job;
                        $run;
                    })*
                }
                Ok(())
            }
        }

        /// A part of a pass that is told as one chapter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Phase {
            $($($(
                $(#[$phase_doc])*
                $phase $(($value_type))? $({ $($(#[$field_doc])* $field: $field_type),* })?,
            )*)?)*
        }

        impl Phase {
            /// Emits the value that the algorithm opened this phase with. The audience must take that of every
            /// phase, so one that has forgotten a phase does not compile.
            pub fn announce<A>(self, audience: &mut A)
            where
                $($($(A: Trace<$begin>,)*)?)*
            {
                match self {
                    $($($(Phase::$phase $(($value))? $({ $($field),* })? => {
                        type Begin = $begin;
                        audience.emit(Begin { $($value)? $($($field),*)? });
                    })*)?)*
                }
            }
        }

        /// An event of any algorithm. An edit comes before the event that explains it.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Event {
            /// The events that follow belong to this phase.
            Begin(Phase),
            /// The function has been changed.
            Edit(Edit),
            $($($(
                #[doc = concat!("A `", stringify!($event), "`.")]
                $variant($event),
            )*)?)*
        }

        $($($(impl From<$begin> for Event {
            fn from(begin: $begin) -> Event {
                type Begin = $begin;
                let Begin { $($value)? $($($field),*)? } = begin;
                Event::Begin(Phase::$phase $(($value))? $({ $($field),* })?)
            }
        })*)?)*

        conversions! { Begin(Phase) Edit(Edit) $($($($variant($event))*)?)* }

        tracer!(Trace<Edit> $($($(+ Trace<$begin>)*)?)* $($($(+ Trace<$event>)*)?)*);
    };
}
pub(super) use passes;

/// A field that a row may leave out.
macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}
pub(super) use optional;

/// Puts each algorithm's events into `Event`, and takes them out again.
macro_rules! conversions {
    ($($variant:ident($event:ty))*) => {$(
        impl From<$event> for Event {
            fn from(event: $event) -> Event {
                Event::$variant(event)
            }
        }

        impl TryFrom<Event> for $event {
            type Error = ();

            fn try_from(event: Event) -> Result<Self, ()> {
                if let Event::$variant(own) = event { Ok(own) } else { Err(()) }
            }
        }
    )*};
}
pub(super) use conversions;
