/// What a caller sets for one piece of work. Each thread that the work starts takes it along.
package struct WorkContext: Sendable {
  /// How many threads to use, if not one for each core.
  package var jobs: Int?
  /// Is told of each file and folder just before it is read.
  package var willRead: (@Sendable (String) -> Void)?

  @TaskLocal package static var current = WorkContext()

  package func run<Output>(_ work: () throws -> Output) rethrows -> Output {
    try Self.$current.withValue(self, operation: work)
  }
}
