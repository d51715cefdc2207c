extension Finding {
  /// As the JSON report and the server's admin routes give it. `place` stands in if it has none of its own.
  package func value(orAt place: (file: String, position: Position)? = nil) -> Value {
    let position = location?.position ?? place?.position
    return Value(object: [
      "code": Value(code.rawValue), "severity": Value(severity.rawValue), "message": Value(message),
      "file": (location?.path ?? place?.file).map(Value.init), "line": position.map { Value($0.line) },
      "column": position.map { Value($0.column) }, "path": path.map { Value($0.map(\.value)) },
    ])
  }
}
