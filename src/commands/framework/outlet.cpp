#include "commands/framework/outlet.h"

namespace cyk {

void Outlet::print(const Document& document, TextSink& sink) const {
  Budget budget(limits_);
  const RenderOptions options{
      .colour = host_.colour && !file_, .columns = is_terminal() ? host_.columns : 0, .standalone = host_.standalone};
  render(document, format_, options, sink, budget);
}

void Outlet::add_to_page(Document document) {
  if (!page_) page_.emplace();
  page_->append(std::move(document));
}

void Outlet::print_page() {
  if (!page_) return;
  TextSink sink([this](std::string_view text) { write(text); });
  print(*page_, sink);
  sink.flush();
}

void Outlet::commit() {
  if (file_) file_->commit();
}

}  // namespace cyk
