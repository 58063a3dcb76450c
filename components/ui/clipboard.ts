/** Browsers withhold `navigator.clipboard` from plain HTTP, which is how another machine on the network reaches us. */
export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);

  const supplyText = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supplyText);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supplyText);
  if (!copied) throw new Error("The browser refused access to the clipboard.");
}
