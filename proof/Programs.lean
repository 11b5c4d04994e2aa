import Programs.Printer
import Programs.Reader
