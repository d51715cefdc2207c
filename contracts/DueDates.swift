// Swift is read where it lies, and never compiled. The model and the reply are each paired with their operation.
enum DueDates {
  static let query = "query DueDates { viewer { loans { due book { title pages } } } }"

  struct Reply: Decodable { let viewer: Reader? }
  struct Reader: Decodable { let loans: [Loan] }

  struct Loan: Decodable {
    let due: String
    let book: Book
  }

  struct Book: Decodable {
    let title: String
    let pages: Int?
  }

  static let preview = """
    {"data": {"viewer": {"loans": [{"due": "2025-02-21", "book": {"title": "Middlemarch", "pages": 880}}]}}}
    """
}
