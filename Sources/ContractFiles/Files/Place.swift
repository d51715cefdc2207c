/// A byte offset in a file, whatever path or derived text leads to it.
package struct Place: Hashable, Sendable {
  package let file: Files.Identity
  package let offset: Int

  package init(file: Files.Identity, offset: Int) {
    self.file = file
    self.offset = offset
  }
}
