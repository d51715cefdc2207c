// Swift is read where it lies, and never compiled. The reply needs no contract: it is paired with its operation.
enum DueDates {
  static let query = "query DueDates { viewer { loans { due book { title } } } }"

  static let preview = """
    {"data": {"viewer": {"loans": [{"due": "2025-02-21", "book": {"title": "Middlemarch"}}]}}}
    """
}
