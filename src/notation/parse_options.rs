//! The context that affects how an expression is parsed.

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions<'a> {
    /// The parameters that the expression may use.
    pub parameter_names: &'a [String],
    /// Whether the expression is a count, in which case `1,250` is an integer.
    pub is_count: bool,
}
