import GraphQLSyntax

extension Finding {
  /// An error about traffic, which has no file to put a comment in, with the key that waives it.
  package var namingItsRule: Finding {
    var finding = with(.error)
    finding.message += "; to allow this, put `rules: { \(code.rawValue): warning }` in .contracts.yml"
    return finding
  }
}
