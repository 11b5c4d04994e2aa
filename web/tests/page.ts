// The playground as its user meets it. Every test also fails on a script error or a request to another site.
import { test as base, expect, type Page } from "@playwright/test";

export class Playground {
  constructor(readonly page: Page) {}

  get panel() {
    return this.page.getByRole("tabpanel");
  }
  get editor() {
    return this.page.getByRole("textbox", { name: "Grammar", exact: true });
  }
  get verdicts() {
    return this.page.locator("#inputs output");
  }
  get notice() {
    return this.page.locator("#notice");
  }
  input(number = 1) {
    return this.page.getByRole("textbox", { name: `Input ${number}`, exact: true });
  }
  cell(key: string) {
    return this.panel.locator(`[aria-label^="Cell ${key}"]`);
  }
  async press(name: string) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }
  async openTab(name: string) {
    await this.page.getByRole("tab", { name }).click();
  }
  async openExample(name: string) {
    await this.page.getByLabel("Examples").selectOption(name);
  }
  async type(grammar: string, input: string) {
    await this.editor.fill(grammar);
    await this.input().fill(input);
  }
  async link() {
    await this.press("Copy link");
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }
}

export const test = base.extend<{ app: Playground }>({
  app: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(`${baseURL}/`)
      )
        faults.push(request.url());
    });
    await page.goto("/");
    const app = new Playground(page);
    await expect(app.panel).toContainText("Cell (5,1)");
    await use(app);
    expect(faults).toEqual([]);
  },
});
